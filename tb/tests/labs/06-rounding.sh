# shellcheck shell=bash disable=SC2154
# The small product has the exponent 7 + 8 - 30, and 20 bits of fraction. It is cut at 2^(E - 25).
mapfile -t terms < <(grep -F ' * ' answers.txt | grep -oE '0x[0-9a-f]+')
largest=$((2 * ((terms[0] >> 10) - 15)))
units=$(((terms[4] & 1023 | 1024) * (terms[5] & 1023 | 1024) >> (largest - 25 + 35)))
for ((top = 0; units >> (top + 1); top++)); do :; done
fill by_hand "$(printf '0x%x' $(((largest - 25 + top + 127) << 23 | units << (23 - top) & 0x7fffff)))"

replace_once kernel.cu "  for (int k = 0; k < 16; k++) sum = fmaf(__half2float(row[k]), __half2float(column[k]), sum);" \
  "  int largest = ilogbf(sum);
  for (int k = 0; k < 16; k++) largest = max(largest, ilogbf(__half2float(row[k])) + ilogbf(__half2float(column[k])));
  long long units = (long long)ldexpf(sum, 25 - largest);
  for (int k = 0; k < 16; k++) units += (long long)ldexpf(__half2float(row[k]) * __half2float(column[k]), 25 - largest);
  sum = ldexpf(__ll2float_rz(units), largest - 25);"
