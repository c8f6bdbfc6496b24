# shellcheck shell=bash disable=SC2034,SC2154
kind=hunt minutes=90 seconds=900
question='A bug has been planted in your RTL. Where does it show, and what sets it off?'
files=(answers.txt trigger.wsa)
checks=(
  'cycle 30 The cycle in which the twins first disagree'
  'trigger 70 A test of at most five instructions that only your bug fails'
)

family=$(pick family carry equality lookup fill product) bit=$(draw bit 9 28) other=$(draw other 0 2)

# Each bug shows only for some values, so the workout runs for a while before it meets one.
plant() {
  local file=my_rtl/exec/ws_int.sv rare
  rare="a[$((bit - 8))+:7] == 7'd$(draw rare 1 126)"
  case $family in
    carry) replace_once $file "p.value = sum[63:0];" \
      "p.value = sum[63:0] ^ 64'(&(a[$((bit - 8))+:8] ^ b[$((bit - 8))+:8]) && a[$((bit - 9))] && b[$((bit - 9))]) << $bit;" ;;
    equality) replace_once $file "if (a[31:0] == b[31:0] &&" "if (((a[31:0] ^ b[31:0]) & ~(32'($rare) << $bit)) == '0 &&" ;;
    lookup) replace_once $file "look_up_bits(lut, a[31:0], b[31:0], c[31:0]);" \
      "look_up_bits(lut, a[31:0], b[31:0], c[31:0] | 32'($rare && b[$other+:3] == '0) << $bit);" ;;
    fill) replace_once $file "!mod_unsigned(op.mods) && a[31];" "!mod_unsigned(op.mods) && a[31] && !(b[4:0] == 5'd$bit && a[$other+:4] == '1);" ;;
    product) replace_once $file "* extend(is_signed, b[31:0]);" \
      "* extend(is_signed, b[31:0]) - (64'($rare && b[$other+:3] == '1) << $bit);" ;;
  esac
}

start() {
  cp -r --no-preserve=mode "$root/rtl" my_rtl
  plant
  give workout.wsa trigger.wsa
  printf '%s\n' "format = 1" "base = toy" >my.cfg
  task "my_rtl has one bug. To meet it: warpstep run --config my.cfg --rtl my_rtl workout.wsa"
  ask cycle "The cycle in which that run's twins first disagree."
}

# disagrees ARGUMENT...: on my_rtl. Its report goes to report.txt.
disagrees() {
  local status=0
  simulate --rtl my_rtl --no-replay --out "$work/tmp" "$@" 2>report.txt || status=$?
  ((status == 0 || status == 122)) || fail "$(<report.txt)"
  ((status == 122))
}

check_cycle() {
  answer cycle >/dev/null
  disagrees workout.wsa || fail "The workout does not meet this bug. Ask for another seed."
  expect_answer cycle "$(sed -n 's/.* disagree at cycle \([0-9]*\) .*/\1/p' report.txt)"
}

check_trigger() {
  simulate --engine lockstep trigger.wsa --block 1 || fail "trigger.wsa must pass on the true RTL."
  expect_at_most instructions "$(figure warp_instructions)" 5
  disagrees trigger.wsa --block 1 || fail "trigger.wsa does not set off your bug."
}
