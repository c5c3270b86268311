#include "base/quote.h"

#include <criterion/criterion.h>

using tensor::quote;

Test(quote, valid_text_is_kept) { cr_assert(quote("aé語😀") == "\"aé語😀\""); }

Test(quote, controls_are_escaped) {
  cr_assert(quote({"\0\n\x1b\x7f\xc2\x85", 6}) == R"("\x00\x0a\x1b\x7f\xc2\x85")");
}

Test(quote, malformed_utf8_is_escaped) {
  cr_assert(quote("\xe9t\x80\xff") == R"("\xe9t\x80\xff")");
  cr_assert(quote("\xe8\xaa") == R"("\xe8\xaa")", "cut short");
  cr_assert(quote("\xe0\x80\xaf") == R"("\xe0\x80\xaf")", "overlong");
  cr_assert(quote("\xed\xa0\x80") == R"("\xed\xa0\x80")", "a surrogate");
  cr_assert(quote("\xf4\x90\x80\x80") == R"("\xf4\x90\x80\x80")", "past the last code point");
}

Test(quote, long_text_is_cut_between_characters) { cr_assert(quote("ééé", 3) == "\"éé\"..."); }
