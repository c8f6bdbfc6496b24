# Reads the headers of a Verilated model, and writes what tb/rtl/shim.cpp must know to take a copy of
# its bytes as a snapshot:
#   STATE_IS_PLAIN   0 if it has a member that may own memory, such as a string, a queue or an object
#   EACH_QUEUE(DO)   DO(INSTANCE.MEMBER) for each list of pending `<=` to an array. These own memory
#                    too, but are empty between evaluations.

$1 == "class" && / final/ { class = $3 }

FILENAME ~ /__Syms\.h$/ {
  if ($2 ~ /^TOP.*;$/) class_of[name_in($2)] = $1
  next
}

/^ *VlNBACommitQueue</ {
  queues[class] = queues[class] " " name_in($NF)
  next
}

{ type = $0; sub(/^ *(VlUnpacked<)*/, "", type) }
type ~ /^(std::|Vl)/ && type !~ /^VlWide</ { owns_memory = 1 }

function name_in(declarator) { return substr(declarator, 1, length(declarator) - 1) }

END {
  print "#define STATE_IS_PLAIN", (owns_memory ? 0 : 1)
  printf "#define EACH_QUEUE(DO)"
  for (instance in class_of)
    for (i = split(queues[class_of[instance]], members); i > 0; i--)
      printf " \\\n  DO(%s.%s)", instance, members[i]
  print ""
}
