#!/usr/bin/env bash
# Compares the given Crank-Nicolson program with the Black-Scholes formula.
set -euo pipefail
export LC_ALL=C
job=$1

# holds CONDITION OPTION PRICE... evaluates a condition on the prices' errors, e[1] and so on.
holds() {
  awk -v option="$2" -v prices="${*:3}" '
    function normal(x,  term, sum, k) {
      if (x * x > 81) return x > 0
      for (sum = term = x; k < 300; sum += term) term *= x * x / (2 * ++k + 1)
      return 0.5 + sum * exp(-x * x / 2) / sqrt(8 * atan2(1, 1))
    }
    function near(x, y, tolerance) { return (x - y) ^ 2 < tolerance ^ 2 }
    BEGIN {
      split(option, a); spread = a[4] * sqrt(a[5])
      d = (log(a[1] / a[2]) + a[3] * a[5]) / spread + spread / 2
      exact = a[1] * normal(d) - a[2] * exp(-a[3] * a[5]) * normal(d - spread)
      for (i = split(prices, e); i > 0; --i) e[i] -= exact
      if (prices !~ /nan|inf/ && '"$1"') exit
      printf "for %s, the prices %s miss %.10g\n", option, prices, exact
      exit 1
    }'
}

price() {
  local words
  read -ra words <<<"$*"
  "$job" "${words[@]}"
}

refuses() {
  local message status=0
  message=$(price "$2" 2>&1) || status=$?
  [[ $status == 1 && $message == *"$1"* ]] || { echo "$2 gave status $status: $message" && exit 1; }
}

holds 'near(e[1], 0, 1e-6) && near(exact, 10.4506, 5e-5)' '100 100 0.05 0.2 1' "$(price)"

# Where the strike falls in its cell adds a term of third order.
for option in '100 100 0.05 0.2 1' '42 40 0.1 0.2 0.5' '100 137 -0.01 0.35 3' '100 100.1 0.03 0.1 0.004'; do
  holds 'near(e[1] / e[2], 4, 0.3) && near(e[2] / e[3], 4, 0.3)' "$option" \
    "$(price "$option" 200)" "$(price "$option" 400)" "$(price "$option" 800)"
done

# Volatile and long, all but certain, all but worthless, and the corners of what is accepted.
for option in '50 60 0.02 1.5 10' '100 90 0.05 0.0001 1' '100 300 0.05 0.2 0.25' '1e12 1e-9 1 0.0001 1e-6' '1 1 -1 5 100'; do
  holds 'near(e[1], 0, 1e-5 * a[1])' "$option" "$(price "$option" 800)"
done

refuses usage '100 100'
refuses 'SPOT is "-1"' '-1 100 0.05 0.2 1'
refuses 'STRIKE is "nan"' '100 nan 0.05 0.2 1'
refuses 'RATE is "5%"' '100 100 5% 0.2 1'
refuses 'VOLATILITY is "20"' '100 100 0.05 20 1'
refuses 'YEARS is "0"' '100 100 0.05 0.2 0'
refuses 'STEPS is "1e9"' '100 100 0.05 0.2 1 1e9'
