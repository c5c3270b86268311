#include "runtime/pieces.h"

#include <vector>

#include "support/calls.h"

using tensor::Pieces;
using tensor::Range;

Test(pieces, any_one_worker_gets_every_item_once_and_starts_on_its_own_part) {
  for (const int workers : {2, 3, 16, 40}) {
    for (const int64_t items : {1, 2, 17, 1000}) {
      for (int worker = 0; worker < workers; ++worker) {
        std::vector<int> visits(items);
        std::vector<int64_t> starts;
        Pieces({5, 5 + items}, workers).drain(worker, [&](Range piece) {
          starts.push_back(piece.begin - 5);
          for (int64_t item = piece.begin; item < piece.end; ++item) ++visits.at(item - 5);
        });
        cr_assert(visits == std::vector<int>(items, 1));
        if (workers == 2 && items == 1000) cr_assert_eq(starts[0], worker * 500);
      }
    }
  }
}

Test(pieces, none_is_dealt_once_the_rest_is_discarded) {
  Pieces pieces({0, 1000}, 4);
  int dealt = 0;
  pieces.drain(1, [&](Range /*piece*/) {
    ++dealt;
    pieces.discard_rest();
  });
  cr_assert_eq(dealt, 1);
}
