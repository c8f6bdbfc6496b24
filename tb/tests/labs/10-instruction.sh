# shellcheck shell=bash disable=SC2154
read -r name opcode < <(sed -n 's/^Add \([A-Z0-9]*\) .* opcode \(0x..\),.*/\1 \2/p' TASK.txt)
case $name in
  ISAD)
    handler=sum_difference when='l->types[0] == WS_PTX_U32' c='a > b ? a - b : b - a'
    rtl='a[31:0] > b[31:0] ? a[31:0] - b[31:0] : b[31:0] - a[31:0]'
    ;;
  IMAD24)
    handler=multiply_24 when='l->types[0] == WS_PTX_U32 \&\& ws_has(l, "lo") \&\& l->insn->operand_count == 4'
    c='(a & 0xffffff) * (b & 0xffffff)' rtl="32'(a[23:0]) * 32'(b[23:0])"
    ;;
  IDP4A)
    handler=dot_product when='l->variant == 4 \&\& l->types[0] == WS_PTX_U32 \&\& l->types[1] == WS_PTX_U32' c=0 rtl="32'd0"
    for bit in 0 8 16 24; do
      c+=" + (a >> $bit & 255) * (b >> $bit & 255)" rtl+=" + 32'(a[$bit+:8]) * 32'(b[$bit+:8])"
    done
    ;;
esac

replace_once cmodel/isa/instructions.def "INSN(FADD, " "INSN($name, \"$name\", $opcode, INT, 1, 1, 1, 1, 0, 0, \"the lab's\")
INSN(FADD, "
replace_once cmodel/arith/integer.c "  case WS_OP_IMAD:" "  case WS_OP_$name: return c + ($c);
  case WS_OP_IMAD:"
replace_once rtl/exec/ws_int.sv "inside {OP_IADD3, OP_IMAD," "inside {OP_$name, OP_IADD3, OP_IMAD,"
replace_once rtl/exec/ws_int.sv "      OP_LOP3: " "      OP_$name: p.value[31:0] = $rtl;
      OP_LOP3: "
sed -i "s/^void ws_lower_$handler(.*/&\n  if ($when) {\n    ws_result(l, op3(l, WS_OP_$name, 0, ws_source(l, 1), ws_source(l, 2), ws_source(l, 3)));\n    return;\n  }/" \
  sim/compiler/lower/integer.c
