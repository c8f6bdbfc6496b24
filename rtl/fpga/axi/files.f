rtl/fpga/axi/ws_axi_control.sv
rtl/fpga/axi/ws_axi_master.sv
rtl/fpga/axi/ws_axi_channel_rules.sv
rtl/fpga/axi/ws_axi_rules.sv
rtl/fpga/axi/ws_axi_gpu.sv
