# Prints the marker, and the signals that GTKWave shows with their values there. They lack any that
# the waveform does not have: gtkwave -S scripts/gtkwave_signals.tcl F.gtkw
puts "marker [gtkwave::getMarker]"
set values {}
for {set i 0} {$i < [gtkwave::getTotalNumTraces]} {incr i} {
  set is_heading [expr {[gtkwave::getTraceFlagsFromIndex $i] & 0x200}]
  if {!$is_heading} { lappend values [gtkwave::getTraceValueAtMarkerFromIndex $i] }
}
set signals [lsearch -all -inline -regexp [gtkwave::getDisplayedSignals] {^(sm[0-9]|clk$|kernel$)}]
foreach signal $signals value $values { puts "signal $signal = $value" }
gtkwave::/File/Quit
