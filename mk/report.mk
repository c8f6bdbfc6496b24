# The assembler's .incbin reads these, so the compiler's list of dependencies lacks them.
$(call objects,sim/report/page/page.c): sim/report/page/page.css sim/report/page/page.js
