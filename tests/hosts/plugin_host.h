/* A small LV2 host for the example plugin. */
#pragma once

#include <lv2/core/lv2.h>

#include "host.h"

enum { CHANNELS = 2, FRAMES = 6001, SAMPLE_RATE = 44100 };
enum { GAIN_LEFT, GAIN_RIGHT, NOISE, SEED, CUTOFF, RESONANCE, CONTROLS };

/* Each different from its default. */
extern const float TEST_CONTROLS[CONTROLS];

typedef struct Sound {
  float samples[CHANNELS][FRAMES];
} Sound;

/* A different sawtooth in each channel. */
void compose(Sound* sound);

typedef struct Plugin {
  void* library;
  const LV2_Descriptor* lv2;
  LV2_Handle instance;
  float controls[CONTROLS];
} Plugin;

/* Loads and activates it. If `counted`, its context gets an allocator that keeps plugin_counts. */
Plugin* start_plugin(bool counted);
void stop_plugin(Plugin* plugin);
extern Counts plugin_counts;

void run_block(Plugin* plugin, Sound* input, Sound* output, uint32_t first, uint32_t frames);
