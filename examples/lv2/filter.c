/* The recurrence y[n] + a1 y[n-1] + a2 y[n-2] = x[n] is a lower triangular system with three bands.
 * Two rows of the identity in front of it bring in the last two outputs of the window before.
 *
 * A block that ends inside a window solves all of it and keeps the rows that it needs, which depend
 * on no later ones. So one set of tensors serves every block length, with no delay, and the output
 * has the same bits however the host cuts it. */
#include "filter.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tensor.h>

enum { POLES = 2, ROWS = POLES + WINDOW };

/* A new generator would allocate, so each seed is a stretch of one, 2^48 values long. */
enum { SEED_SHIFT = 48 };

/* The library keeps denormals, which are slow, so a dying tail is cut off long before them. */
static const double SILENCE = 1e-30;

struct Filter {
  tsr_context* context;
  tsr_rng* rng;
  tsr_tensor* gains;        /* [1, CHANNELS] */
  tsr_tensor* coefficients; /* [POLES + 1, 1] */
  tsr_tensor* bands;        /* [POLES + 1, ROWS], by row */
  tsr_tensor* recurrence;   /* the bands past the identity */
  tsr_tensor* sound;        /* [WINDOW, CHANNELS] */
  tsr_tensor* noise;        /* [WINDOW, CHANNELS] */
  tsr_tensor* rhs;          /* [ROWS, CHANNELS] */
  tsr_tensor* drive;        /* the rhs past the old outputs */
  tsr_tensor* solution;     /* [ROWS, CHANNELS] */
  uint64_t frame;
};

static bool ok(tsr_error* error) {
  const bool succeeded = error == NULL;
  tsr_error_release(error);
  return succeeded;
}

static bool make_matrix(Filter* f, int64_t rows, int64_t columns, tsr_tensor** out) {
  return ok(tsr_zeros(f->context, TSR_FLOAT64, 2, (int64_t[]){rows, columns}, out));
}

static bool make_handles(Filter* f) {
  const tsr_context_options options = {.struct_size = sizeof(options),
                                       .backend = TSR_BACKEND_BUILT_IN};
  return ok(tsr_context_create(&options, &f->context)) &&
         ok(tsr_rng_create(f->context, 0, 0, &f->rng)) && make_matrix(f, 1, CHANNELS, &f->gains) &&
         make_matrix(f, POLES + 1, 1, &f->coefficients) &&
         make_matrix(f, POLES + 1, ROWS, &f->bands) &&
         make_matrix(f, WINDOW, CHANNELS, &f->sound) &&
         make_matrix(f, WINDOW, CHANNELS, &f->noise) && make_matrix(f, ROWS, CHANNELS, &f->rhs) &&
         make_matrix(f, ROWS, CHANNELS, &f->solution) &&
         ok(tsr_slice(f->bands, 1, POLES, ROWS, 1, &f->recurrence)) &&
         ok(tsr_slice(f->rhs, 0, POLES, ROWS, 1, &f->drive));
}

/* The poles are those of an analogue low-pass, and the gains make up for their effect at 0 Hz. */
static void design(Filter* f, const Settings* settings) {
  const double angle = 2 * M_PI * settings->cutoff;
  const double damping = 0.5 / settings->resonance;
  const double radius = exp(-angle * damping);
  double* a = tsr_data(f->coefficients);
  a[0] = 1;
  a[1] = -2 * radius * cos(angle * sqrt(1 - damping * damping));
  a[2] = radius * radius;
  double* gains = tsr_data(f->gains);
  for (int c = 0; c < CHANNELS; ++c) gains[c] = settings->gains[c] * (a[0] + a[1] + a[2]);
}

/* A NaN or infinity in the sound is dropped here too, or it would ring for ever. */
static void carry_state(Filter* f) {
  const double* last = (double*)tsr_data(f->solution) + WINDOW * CHANNELS;
  double* first = tsr_data(f->rhs);
  for (int c = 0; c < CHANNELS; ++c) {
    const double size = fabs(last[c]) + fabs(last[CHANNELS + c]);
    const bool kept = isfinite(size) && size > SILENCE;
    for (int i = c; i < POLES * CHANNELS; i += CHANNELS) first[i] = kept ? last[i] : 0;
  }
}

static bool start_window(Filter* f, const Settings* settings) {
  carry_state(f);
  design(f, settings);
  return ok(tsr_copy_into(f->context, f->coefficients, f->recurrence)) &&
         ok(tsr_rng_seek(f->rng, ((uint64_t)settings->seed << SEED_SHIFT) + f->frame * CHANNELS)) &&
         ok(tsr_fill_normal(f->context, f->rng, 0, settings->noise, f->noise));
}

static bool solve_window(Filter* f) {
  return ok(tsr_binary_into(f->context, TSR_ADD, f->sound, f->noise, f->drive)) &&
         ok(tsr_binary_into(f->context, TSR_MULTIPLY, f->drive, f->gains, f->drive)) &&
         ok(tsr_banded_triangular_solve_into(f->context, f->bands, TSR_BANDS_BY_ROW, f->rhs,
                                             TSR_LOWER | TSR_UNIT_DIAGONAL, f->solution));
}

Filter* filter_create(void) {
  Filter* f = calloc(1, sizeof(Filter));
  /* One window here lets the context take all the working memory that later ones need. */
  const Settings silent = {.cutoff = 0.25, .resonance = 1};
  if (f != NULL && make_handles(f) && start_window(f, &silent) && solve_window(f)) return f;
  filter_destroy(f);
  return NULL;
}

void filter_destroy(Filter* f) {
  if (f == NULL) return;
  tsr_tensor* tensors[] = {f->gains, f->coefficients, f->bands, f->recurrence, f->sound,
                           f->noise, f->rhs,          f->drive, f->solution};
  tsr_release_many(sizeof(tensors) / sizeof(tensors[0]), tensors);
  tsr_rng_release(f->rng);
  tsr_context_release(f->context);
  free(f);
}

void filter_reset(Filter* f) {
  f->frame = 0;
  memset(tsr_data(f->solution), 0, sizeof(double[ROWS][CHANNELS]));
}

void filter_run(Filter* f, const Settings* settings, const float* const* inputs,
                float* const* outputs, uint32_t frames) {
  for (uint32_t done = 0, count = 0; done < frames; done += count, f->frame += count) {
    const uint32_t first = f->frame % WINDOW;
    count = frames - done < WINDOW - first ? frames - done : WINDOW - first;

    double* sound = (double*)tsr_data(f->sound) + first * CHANNELS;
    for (uint32_t n = 0; n < count; ++n) {
      for (int c = 0; c < CHANNELS; ++c) *sound++ = inputs[c][done + n];
    }
    const bool solved = (first > 0 || start_window(f, settings)) && solve_window(f);
    const double* solution = (double*)tsr_data(f->solution) + (POLES + first) * CHANNELS;
    for (uint32_t n = 0; n < count; ++n) {
      for (int c = 0; c < CHANNELS; ++c) outputs[c][done + n] = solved ? (float)*solution++ : 0;
    }
  }
}
