/* Prices a European call by Crank-Nicolson. Measured in shares, the call pays max(1 - exp(-x), 0)
 * for x = log(final spot / strike), and its value obeys the heat equation in x. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tensor.h>

/* The grid spans this many standard deviations each way, so that its ends do not matter. */
static const double kReach = 8;

static void must(tsr_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", tsr_error_message(error));
  exit(1);
}

static double number(const char* text, const char* name, double low, double high) {
  char* end = NULL;
  const double value = strtod(text, &end);
  if (end != text && *end == '\0' && value >= low && value <= high) return value;
  fprintf(stderr, "%s is \"%s\"; it must be a number from %g to %g\n", name, text, low, high);
  exit(1);
}

/* The payoff's expected value for a normal x, from `steps` time steps on 2 * steps + 1 cells. */
static double expected_payoff(double mean, double deviation, int64_t steps) {
  const int64_t cells = 2 * steps + 1;
  const double width = kReach * deviation / steps, reach = width * cells / 2;
  const double flow = deviation * deviation / (4 * steps * width * width); /* in half a step */
  const double stencil[] = {-flow, 1 + 2 * flow, -flow};
  tsr_tensor *edges, *integral, *u, *half, *column, *bands;
  tsr_program *integrate, *extrapolate;
  tsr_factor* implicit;

  /* Cells start with the payoff's integral over them, so the strike may lie anywhere in one. */
  must(tsr_linspace(NULL, TSR_FLOAT64, mean - reach, mean + reach, cells + 1, 0, &edges));
  must(tsr_program_compile(NULL, "where(x > 0, x + expm1(-x), 0)", 1, (const char*[]){"x"},
                           &integrate));
  must(tsr_program_run(NULL, integrate, 1, (const tsr_tensor*[]){edges}, &integral));
  must(tsr_diff(NULL, integral, 1, 0, &u));
  must(tsr_copy(NULL, u, &half));

  must(tsr_from_buffer(NULL, TSR_FLOAT64, 2, (int64_t[]){3, 1}, stencil, sizeof(stencil), &column));
  must(tsr_broadcast_to(column, 2, (int64_t[]){3, cells}, &bands));
  must(tsr_banded_lu(NULL, bands, TSR_BANDS_BY_ROW, 1, 0, &implicit));
  must(tsr_program_compile(NULL, "2 * half - u", 2, (const char*[]){"half", "u"}, &extrapolate));

  /* A step is an implicit half step, extrapolated. The first two are four plain half steps, which
   * damp the ringing that the payoff's kink would cause. One factor serves them all. */
  for (int i = 0; i < 4; ++i) must(tsr_factor_solve_into(NULL, implicit, u, 0, u));
  for (int64_t step = 2; step < steps; ++step) {
    must(tsr_factor_solve_into(NULL, implicit, u, 0, half));
    must(tsr_program_run_into(NULL, extrapolate, 2, (const tsr_tensor*[]){half, u}, u));
  }
  double middle = 0;
  must(tsr_get_element(u, 1, &steps, TSR_FLOAT64, &middle));

  tsr_release_many(6, (tsr_tensor*[]){edges, integral, u, half, column, bands});
  tsr_program_release(integrate);
  tsr_program_release(extrapolate);
  tsr_factor_release(implicit);
  return middle / width;
}

int main(int count, char** arguments) {
  if (count != 1 && count != 6 && count != 7) {
    fputs("usage: crank-nicolson [SPOT STRIKE RATE VOLATILITY YEARS [STEPS]]\n", stderr);
    return 1;
  }
  const double spot = count > 1 ? number(arguments[1], "SPOT", 1e-9, 1e12) : 100;
  const double strike = count > 1 ? number(arguments[2], "STRIKE", 1e-9, 1e12) : 100;
  const double rate = count > 1 ? number(arguments[3], "RATE", -1, 1) : 0.05;
  const double volatility = count > 1 ? number(arguments[4], "VOLATILITY", 1e-4, 5) : 0.2;
  const double years = count > 1 ? number(arguments[5], "YEARS", 1e-6, 100) : 1;
  const int64_t steps = count > 6 ? llround(number(arguments[6], "STEPS", 10, 20000)) : 2000;
  const double mean = log(spot / strike) + (rate + volatility * volatility / 2) * years;
  printf("%.10g\n", spot * expected_payoff(mean, volatility * sqrt(years), steps));
  if (fflush(stdout) == 0) return 0;
  perror("standard output");
  return 1;
}
