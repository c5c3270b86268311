/* What the example plugin does to sound. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "plugin_host.h"

TestSuite(plugin, HOST_SUITE);

static Sound input;
static Sound output;

/* The filter as a textbook has it, one sample at a time. Only the noise comes from the library. */
static void expect_plain_recurrence(const Sound* got) {
  const float* control = TEST_CONTROLS;
  const tsr_api* tsr = load();
  tsr_rng* rng = NULL;
  tsr_tensor* normals = NULL;
  cr_assert(!tsr->rng_create(NULL, 0, 0, &rng) &&
            !tsr->rng_seek(rng, (uint64_t)control[SEED] << 48) &&
            !tsr->empty(NULL, TSR_FLOAT64, 2, (int64_t[]){FRAMES, CHANNELS}, &normals) &&
            !tsr->fill_normal(NULL, rng, 0, 1, normals));
  const double* noise = tsr->data(normals);

  const double q = control[RESONANCE];
  const double complex root = (-1 / q + csqrt(1 / (q * q) - 4)) / 2; /* of s^2 + s / q + 1 */
  const double complex pole = cexp(root * 2 * M_PI * control[CUTOFF] / SAMPLE_RATE);
  for (int c = 0; c < CHANNELS; ++c) {
    const double gain = control[GAIN_LEFT + c] * pow(cabs(1 - pole), 2);
    double last = 0;
    double before_last = 0;
    for (int n = 0; n < FRAMES; ++n) {
      const double x = input.samples[c][n] + control[NOISE] * noise[n * CHANNELS + c];
      const double y = gain * x + 2 * creal(pole) * last - pow(cabs(pole), 2) * before_last;
      if (!(fabs(got->samples[c][n] - y) <= 1e-7 * fabs(y) + 1e-12)) {
        cr_assert_fail("channel %d, frame %d: %.9g, not %.9g", c, n, got->samples[c][n], y);
      }
      before_last = last;
      last = y;
    }
  }
  tsr->release(normals);
  tsr->rng_release(rng);
}

typedef struct Chunk {
  uint32_t name; /* four letters */
  uint32_t bytes;
} Chunk;

enum { RIFF = 0x46464952, WAVE = 0x45564157, FMT = 0x20746D66, DATA = 0x61746164 };
enum { FLOAT_ENCODING = 3, FRAME_BYTES = CHANNELS * sizeof(float) };

typedef struct WavHeader {
  Chunk file;
  uint32_t kind;
  Chunk format;
  uint16_t encoding, channels;
  uint32_t sample_rate, bytes_a_second;
  uint16_t bytes_a_frame, bits_a_sample;
  Chunk data;
} WavHeader;

static void write_wav(const char* path, const Sound* sound) {
  const WavHeader header = {
      .file = {RIFF, sizeof(WavHeader) - sizeof(Chunk) + sizeof(Sound)},
      .kind = WAVE,
      .format = {FMT, offsetof(WavHeader, data) - offsetof(WavHeader, encoding)},
      .encoding = FLOAT_ENCODING,
      .channels = CHANNELS,
      .sample_rate = SAMPLE_RATE,
      .bytes_a_second = SAMPLE_RATE * FRAME_BYTES,
      .bytes_a_frame = FRAME_BYTES,
      .bits_a_sample = 32,
      .data = {DATA, sizeof(Sound)}};
  FILE* file = fopen(path, "wb");
  fwrite(&header, sizeof(header), 1, file);
  for (int i = 0; i < FRAMES * CHANNELS; ++i) {
    fwrite(&sound->samples[i % CHANNELS][i / CHANNELS], sizeof(float), 1, file);
  }
  cr_assert(fclose(file) == 0);
}

static void read_wav(const char* path, Sound* sound) {
  FILE* file = fopen(path, "rb");
  Chunk chunk = {.bytes = offsetof(WavHeader, format)};
  while (chunk.name != DATA) {
    cr_assert(fseek(file, chunk.bytes, SEEK_CUR) == 0 && fread(&chunk, sizeof(chunk), 1, file));
  }
  static float frames[FRAMES][CHANNELS];
  cr_assert(chunk.bytes == sizeof(frames) && fread(frames, sizeof(frames), 1, file));
  fclose(file);
  for (int n = 0; n < FRAMES; ++n) {
    for (int c = 0; c < CHANNELS; ++c) sound->samples[c][n] = frames[n][c];
  }
}

/* lv2apply lacks the runtime that a sanitized library needs. */
Test(plugin, lv2apply_filters_a_wav_file_as_a_plain_recurrence_does, .disabled = SANITIZED) {
  cr_assert(chdir(scratch_folder) == 0);
  compose(&input);
  write_wav("in.wav", &input);
  const float* control = TEST_CONTROLS;
  shell(
      "LV2_PATH='%s' lv2apply -i in.wav -o out.wav -c gain_left %g -c gain_right %g -c noise %g "
      "-c seed %g -c cutoff %g -c resonance %g urn:libtensor:filter",
      BUNDLES_FOLDER, control[GAIN_LEFT], control[GAIN_RIGHT], control[NOISE], control[SEED],
      control[CUTOFF], control[RESONANCE]);
  read_wav("out.wav", &output);
  expect_plain_recurrence(&output);
}

Test(plugin, blocks_of_any_length_give_the_same_bits_in_place_too) {
  Plugin* plugin = start_plugin(false);
  compose(&input);
  run_block(plugin, &input, &output, 0, FRAMES);
  expect_plain_recurrence(&output);

  static Sound in_place;
  const uint32_t lengths[][2] = {{1, 1}, {0, 7}, {63, 64}, {64, 64}, {65, 2}, {1000, 129}};
  for (size_t i = 0; i < sizeof(lengths) / sizeof(lengths[0]); ++i) {
    in_place = input;
    plugin->lv2->activate(plugin->instance);
    for (uint32_t done = 0, block = 0, frames = 0; done < FRAMES; done += frames, ++block) {
      frames = MIN(lengths[i][block % 2], FRAMES - done);
      run_block(plugin, &in_place, &in_place, done, frames);
    }
    cr_expect_arr_eq(&in_place, &output, sizeof(Sound), "blocks of %u", lengths[i][0]);
  }
  stop_plugin(plugin);
}

Test(plugin, each_output_may_be_the_other_channels_input) {
  Plugin* plugin = start_plugin(false);
  compose(&input);
  for (int c = 0; c < CHANNELS; ++c) {
    memcpy(output.samples[1 - c], input.samples[c], sizeof(input.samples[c]));
    plugin->lv2->connect_port(plugin->instance, c, output.samples[1 - c]);
    plugin->lv2->connect_port(plugin->instance, CHANNELS + c, output.samples[c]);
  }
  plugin->lv2->run(plugin->instance, FRAMES);
  expect_plain_recurrence(&output);
  stop_plugin(plugin);
}

Test(plugin, a_nan_passes_without_reaching_earlier_frames_or_the_other_channel) {
  enum { WINDOW = 64, SPOILT = 100 };
  Plugin* plugin = start_plugin(false);
  compose(&input);
  input.samples[0][SPOILT] = NAN;
  run_block(plugin, &input, &output, 0, FRAMES);
  for (int n = 0; n < FRAMES; ++n) {
    const bool spoilt = n >= SPOILT && n / WINDOW == SPOILT / WINDOW;
    if (!isnan(output.samples[0][n]) == spoilt || isnan(output.samples[1][n])) {
      cr_assert_fail("frame %d", n);
    }
  }
  stop_plugin(plugin);
}
