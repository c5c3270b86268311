#include "fusion/parser.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/quote.h"
#include "fusion/lexer.h"
#include "fusion/vocabulary.h"

namespace tensor::fusion {
namespace {

using Names = std::span<const char* const>;

void check_names(Names names) {
  if (names.size() > kMostInputs) {
    fail(TSR_LIMIT_EXCEEDED, "there are ", names.size(), " names, and the limit is ", kMostInputs);
  }
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string_view name = names[index];
    if (!is_name(name)) fail(TSR_INVALID_ARGUMENT, quote(name), " cannot be a name");
    if (std::count(names.begin(), names.begin() + index, name) > 0) {
      fail(TSR_INVALID_ARGUMENT, "the name ", quote(name), " is given twice");
    }
  }
}

bool is_extreme(const Token& name) { return name.text == "max" || name.text == "min"; }

// An operator or an open bracket that waits for its operands.
struct Pending {
  enum class Role : uint8_t { operation, group, call, reduction };

  Role role;
  Token token;
  Operator meaning{{}, Precedence::bracket};
  size_t first_operand = 0;
};

// The shunting-yard method, whose stacks are on the heap, so no text can exhaust the host's.
class Parser {
 public:
  Parser(Heap& heap, std::string_view source, Names names)
      : heap_(heap),
        lexer_(source),
        names_(names),
        expression_(heap),
        locals_(HeapAllocator<Local>(heap)),
        operands_(HeapAllocator<NodeId>(heap)),
        pending_(HeapAllocator<Pending>(heap)) {}

  Expression parse() && {
    while (starts_assignment()) read_assignment();
    do {
      if (expression_.results.size() == kMostResults) {
        fail(TSR_LIMIT_EXCEEDED, lexer_.peek().place, ": more than ", kMostResults, " results");
      }
      expression_.results.push_back(read_formula());
    } while (lexer_.take_if(","));
    const Token last = lexer_.take();
    if (last.kind != Token::Kind::end) {
      fail_at(last.place, "unexpected ", last, "; only assignments may come before the results");
    }
    return std::move(expression_);
  }

 private:
  using Role = Pending::Role;

  struct Local {
    std::string_view name;
    NodeId value;
  };

  bool starts_assignment() const {
    Lexer ahead = lexer_;
    return ahead.take().kind == Token::Kind::name && ahead.peek().is("=");
  }

  void read_assignment() {
    const Token name = lexer_.take();
    lexer_.take();
    is_assigning_ = true;
    const NodeId value = read_formula();
    is_assigning_ = false;
    if (lexer_.peek().is(","))
      fail_at(lexer_.peek().place, "unexpected \",\"; assign one name at a time");
    lexer_.take_if(";");
    if (lexer_.peek().kind == Token::Kind::end) {
      fail_at(lexer_.peek().place, "the text must end with its results, such as ", name);
    }
    const auto known = std::ranges::find(locals_, name.text, &Local::name);
    if (known != locals_.end()) {
      known->value = value;
    } else if (locals_.size() < kMostNodes) {
      locals_.push_back({name.text, value});
    } else {
      fail(TSR_LIMIT_EXCEEDED, name.place, ": more than ", kMostNodes, " local names");
    }
  }

  // Stops before a comma or a semicolon outside brackets, or at the end of an assignment's line.
  NodeId read_formula() {
    do {
      while (!read_operand_or_opening()) continue;
    } while (read_closings_and_separator());
    const NodeId value = operands_.back();
    operands_.pop_back();
    return value;
  }

  bool is_in_brackets() const {
    return std::ranges::any_of(pending_,
                               [](const Pending& open) { return open.role != Role::operation; });
  }

  bool ends_assignment() const {
    return is_assigning_ && lexer_.breaks_line() && !is_in_brackets();
  }

  // Returns whether it was an operand.
  bool read_operand_or_opening() {
    const Token token = lexer_.take();
    if (token.kind == Token::Kind::number) {
      add(number_in(heap_, token), token.place);
      return true;
    }
    if (token.kind == Token::Kind::name) return read_value_or_call(token);
    if (token.is("(")) {
      push({Role::group, token});
    } else if (const auto prefix = prefix_operator(token.text)) {
      push({Role::operation, token, *prefix});
    } else {
      fail_at(token.place, "expected a name, a number or \"(\", but found ", token,
              advice_on(token.text));
    }
    return false;
  }

  // Returns whether it was a value. After "np." a name is never an input's.
  bool read_value_or_call(Token name) {
    const bool is_numpys = (name.text == "np" || name.text == "numpy") && lexer_.take_if(".");
    if (is_numpys) name = lexer_.take();
    if (!ends_assignment() && lexer_.take_if("(")) {
      open_call(name);
      return false;
    }
    const auto local = std::ranges::find(locals_, name.text, &Local::name);
    if (!is_numpys && local != locals_.end()) {
      operands_.push_back(local->value);
      return true;
    }
    const auto input =
        is_numpys ? names_.end() : std::find(names_.begin(), names_.end(), name.text);
    if (input != names_.end()) {
      add({.kind = Term::Kind::input, .code = static_cast<int32_t>(input - names_.begin())},
          name.place);
    } else if (const auto constant = constant_named(name.text)) {
      add(*constant, name.place);
    } else if (name.text != "None" || !omit_bound()) {
      fail_at(name.place, "unknown name ", name, advice_on(name.text));
    }
    return true;
  }

  // Returns whether the None just read is the whole of one of clip's bounds.
  bool omit_bound() {
    if (pending_.empty() || (!lexer_.peek().is(",") && !lexer_.peek().is(")"))) return false;
    Term& term = pending_.back().meaning.term;
    const size_t before = operands_.size() - pending_.back().first_operand + term.nones();
    if (term.kind != Term::Kind::clip || (before != 1 && before != 2)) return false;
    term.code |= before == 1 ? Term::kNoLow : Term::kNoHigh;
    return true;
  }

  // Returns whether an operand must follow.
  bool read_closings_and_separator() {
    for (;;) {
      const Token next = lexer_.peek();
      const bool may_end = next.kind == Token::Kind::end || next.is(",") || next.is(";");
      if (ends_assignment() || (may_end && !is_in_brackets())) {
        apply_above(Precedence::bracket);
        return false;
      }
      const Token token = lexer_.take();
      if (const auto infix = infix_operator(token.text)) {
        push_infix(token, *infix);
        return true;
      }
      const bool ends = token.kind == Token::Kind::end || token.is(";");
      if (!ends && !token.is(")") && !token.is(",")) {
        fail_at(token.place, "expected an operator, but found ", token, advice_on(token.text));
      }
      apply_above(Precedence::bracket);
      if (ends) fail_at(pending_.back().token.place, "this bracket is never closed");

      const bool separates = token.is(",");
      if (pending_.empty() || (separates && pending_.back().role == Role::group)) {
        fail_at(token.place, "unexpected ", token);
      }
      if (separates && pending_.back().role == Role::call) return true;
      if (pending_.back().role == Role::reduction) describe_reduction(separates);
      close_bracket();
    }
  }

  void open_call(const Token& name) {
    if (const auto function = function_named(name.text)) {
      return push({Role::call, name, {*function, Precedence::bracket}, operands_.size()});
    }
    const auto op = reduction_named(name.text);
    if (!op) fail_at(name.place, "unknown function ", name);
    push({Role::reduction, name, {{.kind = Term::Kind::reduce, .code = *op}, Precedence::bracket}});
  }

  void push_infix(const Token& token, const Operator& infix) {
    apply_above(infix.precedence);
    const bool follows_equal =
        !pending_.empty() && pending_.back().meaning.precedence == infix.precedence;
    if (follows_equal && infix.precedence == Precedence::comparison) {
      fail_at(token.place, "comparisons do not chain; write (a < b) & (b < c)");
    }
    // Only powers group from the right.
    if (follows_equal && infix.precedence != Precedence::power) apply_last();
    push({Role::operation, token, infix});
  }

  void close_bracket() {
    const Pending& open = pending_.back();
    if (open.role == Role::call) {
      const size_t given = operands_.size() - open.first_operand + open.meaning.term.nones();
      const size_t wanted = open.meaning.term.arity() + open.meaning.term.nones();
      if (given != wanted) {
        fail_at(open.token.place, open.token, " takes ", wanted,
                wanted == 1 ? " argument, not " : " arguments, not ", given);
      }
      return apply_last();
    }
    if (open.role == Role::reduction) return apply_last();
    pending_.pop_back();
  }

  // Turns the open reduction's operation into the index of its whole description.
  void describe_reduction(bool has_options) {
    Pending& open = pending_.back();
    reduction_ = {static_cast<tsr_reduce_op>(open.meaning.term.code)};
    if (has_options) read_reduction_options(open.token);
    HeapVector<ReductionCall>& known = expression_.reductions;
    const auto found = std::find(known.begin(), known.end(), reduction_);
    open.meaning.term.code = static_cast<int32_t>(found - known.begin());
    if (found == known.end()) known.push_back(reduction_);
  }

  // What follows a reduction's first comma, up to and with its closing bracket.
  void read_reduction_options(const Token& function) {
    // Most who write max(x, 0) mean the larger of the two, and would get a reduction in silence.
    const std::string_view first = lexer_.peek().text;
    if (is_extreme(function) && first != "axis" && first != "keepdims") {
      fail_at(function.place, function,
              " reduces, and needs axis= before its axis; maximum and minimum compare two values");
    }
    bool has_axis = false;
    bool has_keepdims = false;
    do {
      const Token option = lexer_.peek();
      const bool is_named = option.kind == Token::Kind::name && option.text != "None";
      const bool is_axis = is_named ? option.text == "axis" : !has_keepdims;
      if ((!is_axis && option.text != "keepdims") ||
          std::exchange(is_axis ? has_axis : has_keepdims, true)) {
        fail_at(option.place, function, " takes one axis= and one keepdims=, but found ", option);
      }
      if (is_named) {
        lexer_.take();
        expect("=");
      }
      is_axis ? read_axes() : read_keepdims();
    } while (lexer_.take_if(","));
    expect(")");
  }

  void read_axes() {
    if (lexer_.peek().text == "None") return static_cast<void>(lexer_.take());
    auto& axes = reduction_.axes.emplace();
    if (!lexer_.take_if("(")) return axes.push_back(read_axis());
    while (!lexer_.peek().is(")") && axes.size() < kMaxRank) {
      axes.push_back(read_axis());
      if (!lexer_.take_if(",")) break;
    }
    expect(")");
  }

  int32_t read_axis() {
    const int32_t sign = lexer_.take_if("-") ? -1 : 1;
    const Token token = lexer_.take();
    if (token.kind == Token::Kind::number) {
      const Term axis = number_in(heap_, token);
      if (axis.code == TSR_INT64 && axis.number[0] <= kMaxRank) {
        return sign * static_cast<int32_t>(axis.number[0]);
      }
    }
    fail_at(token.place, "expected an axis, but found ", token);
  }

  void read_keepdims() {
    const Token token = lexer_.take();
    const auto truth = constant_named(token.text);
    if (!truth || truth->code != TSR_BOOL) {
      fail_at(token.place, "expected True or False, but found ", token);
    }
    if (truth->number[0] != 0) reduction_.flags = TSR_KEEP_DIMS;
  }

  void expect(std::string_view symbol) {
    if (lexer_.take_if(symbol)) return;
    fail_at(lexer_.peek().place, "expected \"", symbol, "\", but found ", lexer_.peek());
  }

  void push(const Pending& pending) {
    if (pending_.size() == kMostNesting) {
      fail(TSR_LIMIT_EXCEEDED, pending.token.place, ": nested more than ", kMostNesting, " deep");
    }
    pending_.push_back(pending);
  }

  void apply_above(Precedence level) {
    while (!pending_.empty() && pending_.back().meaning.precedence > level) apply_last();
  }

  void apply_last() {
    Term term = pending_.back().meaning.term;
    const auto first = operands_.end() - static_cast<ptrdiff_t>(term.arity());
    std::copy(first, operands_.end(), term.operands.begin());
    operands_.erase(first, operands_.end());
    add(term, pending_.back().token.place);
    pending_.pop_back();
  }

  // A term that occurred before is shared. The limits keep this search short.
  void add(const Term& term, Place place) {
    HeapVector<Node>& nodes = expression_.nodes;
    const auto found = std::find(nodes.begin(), nodes.end(), term);
    operands_.push_back(static_cast<NodeId>(found - nodes.begin()));
    if (found != nodes.end()) return;
    if (nodes.size() == kMostNodes) {
      fail(TSR_LIMIT_EXCEEDED, place, ": more than ", kMostNodes, " distinct terms");
    }
    nodes.push_back({term, place});
  }

  Heap& heap_;
  Lexer lexer_;
  Names names_;
  Expression expression_;
  HeapVector<Local> locals_;
  HeapVector<NodeId> operands_;
  HeapVector<Pending> pending_;
  ReductionCall reduction_{};
  bool is_assigning_ = false;
};

}  // namespace

Expression parse(Heap& heap, const char* source, Names names) {
  check_names(names);
  const size_t length = strnlen(source, kMostBytes + 1);
  if (length > kMostBytes)
    fail(TSR_LIMIT_EXCEEDED, "the text is longer than ", kMostBytes, " bytes");
  return Parser(heap, {source, length}, names).parse();
}

}  // namespace tensor::fusion
