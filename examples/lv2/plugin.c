/* The filter as an LV2 plugin. manifest.ttl describes its ports. */
#include <lv2/core/lv2.h>
#include <math.h>
#include <stdlib.h>

#include "filter.h"

enum {
  IN_LEFT,
  IN_RIGHT,
  OUT_LEFT,
  OUT_RIGHT,
  GAIN_LEFT,
  GAIN_RIGHT,
  NOISE,
  SEED,
  CUTOFF,
  RESONANCE,
  PORTS
};

/* In cycles a frame: just short of the highest frequency that any sample rate can carry. */
static const double HIGHEST_CUTOFF = 0.45;

typedef struct Plugin {
  Filter* filter;
  double sample_rate;
  float* ports[PORTS];
} Plugin;

static LV2_Handle instantiate(const LV2_Descriptor* descriptor, double sample_rate,
                              const char* bundle, const LV2_Feature* const* features) {
  (void)descriptor, (void)bundle, (void)features;
  Plugin* plugin = malloc(sizeof(Plugin));
  if (plugin == NULL) return NULL;
  *plugin = (Plugin){.filter = filter_create(), .sample_rate = sample_rate};
  if (plugin->filter != NULL) return plugin;
  free(plugin);
  return NULL;
}

static void connect_port(LV2_Handle instance, uint32_t port, void* data) {
  if (port < PORTS) ((Plugin*)instance)->ports[port] = data;
}

static void activate(LV2_Handle instance) { filter_reset(((Plugin*)instance)->filter); }

/* A host may send any value, even NaN, and an error from the library would allocate. */
static double control(const Plugin* plugin, int port, double low, double high) {
  return fmin(fmax(*plugin->ports[port], low), high);
}

static void run(LV2_Handle instance, uint32_t frames) {
  const Plugin* plugin = instance;
  const Settings settings = {
      .gains = {control(plugin, GAIN_LEFT, 0, 4), control(plugin, GAIN_RIGHT, 0, 4)},
      .noise = control(plugin, NOISE, 0, 1),
      .seed = (uint16_t)control(plugin, SEED, 0, UINT16_MAX),
      .cutoff = fmin(control(plugin, CUTOFF, 20, 20000) / plugin->sample_rate, HIGHEST_CUTOFF),
      .resonance = control(plugin, RESONANCE, 0.5, 20)};
  const float* inputs[CHANNELS] = {plugin->ports[IN_LEFT], plugin->ports[IN_RIGHT]};
  filter_run(plugin->filter, &settings, inputs, &plugin->ports[OUT_LEFT], frames);
}

static void cleanup(LV2_Handle instance) {
  filter_destroy(((Plugin*)instance)->filter);
  free(instance);
}

LV2_SYMBOL_EXPORT const LV2_Descriptor* lv2_descriptor(uint32_t index) {
  static const LV2_Descriptor descriptor = {.URI = "urn:libtensor:filter",
                                            .instantiate = instantiate,
                                            .connect_port = connect_port,
                                            .activate = activate,
                                            .run = run,
                                            .cleanup = cleanup};
  return index == 0 ? &descriptor : NULL;
}
