#include "linalg/routes.h"

using namespace test;

Test(routes, each_is_forced_by_a_test) {
  for (int route = 0; route < static_cast<int>(Route::kCount); ++route) {
    cr_expect((tested_routes >> route & 1) != 0, "Route %d of linalg/route.h has no RouteTest",
              route);
  }
}
