// The key of the active fault, in the RTL that `make mutate` builds; 0 for none.
package ws_mutant_pkg;
  int unsigned chosen =
      $c32("(getenv(\"WARPSTEP_MUTANT\") ? strtoul(getenv(\"WARPSTEP_MUTANT\"), nullptr, 16) : 0)");
endpackage
