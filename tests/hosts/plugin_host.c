#include "plugin_host.h"

#include <dlfcn.h>
#include <string.h>

const float TEST_CONTROLS[CONTROLS] = {0.5F, 1.25F, 0.125F, 42, 1500, 4};

Counts plugin_counts;
static bool counting;

/* The plugin's call binds to this, ahead of the library's own. */
tsr_error* tsr_context_create(const tsr_context_options* options, tsr_context** out) {
  const tsr_context_options changed = counting ? counted_in(&plugin_counts, *options) : *options;
  return load()->context_create(&changed, out);
}

void compose(Sound* sound) {
  for (int n = 0; n < FRAMES; ++n) {
    sound->samples[0][n] = (float)(n % 101 - 50) / 256;
    sound->samples[1][n] = (float)(n % 37 - 18) / 128;
  }
}

Plugin* start_plugin(bool counted) {
  Plugin* plugin = malloc(sizeof(Plugin));
  plugin->library = dlopen(PLUGIN_FILE, RTLD_LAZY);
  cr_assert(plugin->library != NULL, "%s", dlerror());
  LV2_Descriptor_Function describe = NULL;
  LOOK_UP(describe, plugin->library, "lv2_descriptor");
  plugin->lv2 = describe(0);
  counting = counted;
  plugin->instance =
      plugin->lv2->instantiate(plugin->lv2, SAMPLE_RATE, "", (const LV2_Feature*[]){NULL});
  cr_assert(plugin->instance != NULL && describe(1) == NULL);

  memcpy(plugin->controls, TEST_CONTROLS, sizeof(TEST_CONTROLS));
  for (int i = 0; i < CONTROLS; ++i) {
    plugin->lv2->connect_port(plugin->instance, 2 * CHANNELS + i, &plugin->controls[i]);
  }
  plugin->lv2->activate(plugin->instance);
  return plugin;
}

void stop_plugin(Plugin* plugin) {
  plugin->lv2->cleanup(plugin->instance);
  dlclose(plugin->library);
  free(plugin);
}

void run_block(Plugin* plugin, Sound* input, Sound* output, uint32_t first, uint32_t frames) {
  for (int c = 0; c < CHANNELS; ++c) {
    plugin->lv2->connect_port(plugin->instance, c, &input->samples[c][first]);
    plugin->lv2->connect_port(plugin->instance, CHANNELS + c, &output->samples[c][first]);
  }
  plugin->lv2->run(plugin->instance, frames);
}
