/* Adds seeded noise to stereo sound, scales each channel, and applies a two-pole low-pass. */
#ifndef FILTER_H
#define FILTER_H

#include <stdint.h>

enum { CHANNELS = 2 };

/* Sound is cut into windows of this many frames, counted from the last reset. */
enum { WINDOW = 64 };

typedef struct Settings {
  double gains[CHANNELS];
  double noise; /* its standard deviation */
  uint16_t seed;
  double cutoff;    /* in cycles a frame, below 0.5 */
  double resonance; /* the filter's Q, from 0.5 up */
} Settings;

typedef struct Filter Filter;

/* NULL if there is not enough memory. */
Filter* filter_create(void);
void filter_destroy(Filter* filter);

/* Forgets the sound so far, and starts the noise again. */
void filter_reset(Filter* filter);

/* Neither allocates nor locks. Outputs may be inputs, and settings apply from the next window. */
void filter_run(Filter* filter, const Settings* settings, const float* const* inputs,
                float* const* outputs, uint32_t frames);

#endif
