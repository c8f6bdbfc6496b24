# shellcheck shell=bash disable=SC2154
# The report gives the cycle. The faulty line gives the operands.
run --rtl my_rtl workout.wsa 2>report.txt && fail "the workout passes"
fill cycle "$(number_after "disagree at cycle" report.txt)"

line=$(grep -vxFf "$root/rtl/exec/ws_int.sv" my_rtl/exec/ws_int.sv)
[[ $line =~ \<\<\ ([0-9]+) || $line =~ 5\'d([0-9]+) ]]
bit=${BASH_REMATCH[1]} rare=0
[[ ! $line =~ 7\'d([0-9]+) ]] || rare=$((BASH_REMATCH[1] << (bit - 8)))
case $line in
  *OP_IADD3*) code="MOV r0, $((0x1ff << (bit - 9))); IADD3 r1, r0, $((1 << (bit - 9))), rz" ;;
  *EQUAL*) code="MOV r0, $rare; ISETP.EQ p0, r0, $((rare | 1 << bit))" ;;
  *OP_LOP3*) code="MOV r0, $rare; LOP3 r1, r0, rz, rz, 0x96" ;;
  *OP_SHR*) code="MOV r0, -1; SHR r1, r0, $bit" ;;
  *) code="MOV r0, $rare; IMAD r1, r0, -1, rz" ;;
esac
replace_once trigger.wsa "  EXIT" "  $code; EXIT"
