// The configuration, by index, for a host to read. Generated from
// cmodel/config/settings.def by `make generate`.
package ws_settings_pkg;
  import ws_config_pkg::*;

  localparam logic [31:0] SettingsHash = 32'h874f0d9a;  // of the keys, in this order

  function automatic int unsigned setting(logic [7:0] index);
    case (index)
      0: return Partitions;
      1: return Lanes;
      2: return Warps;
      3: return Blocks;
      4: return MixedBlocks;
      5: return AddressBits;
      6: return L0Lines;
      7: return L0Prefetch;
      8: return L0ConstLines;
      9: return IbufferDepth;
      10: return ScoreboardEntries;
      11: return Scheduler;
      12: return DualIssue;
      13: return GuardDelay;
      14: return Yield;
      15: return Registers;
      16: return RegisterGranule;
      17: return Banks;
      18: return CollectorEntries;
      19: return ReuseCache;
      20: return IntLanes;
      21: return IntDepth;
      22: return Fp32Lanes;
      23: return Fp32Depth;
      24: return HalfLanes;
      25: return HalfDepth;
      26: return Fp64Lanes;
      27: return Fp64Depth;
      28: return SfuLanes;
      29: return SfuDepth;
      30: return SharedLanes;
      31: return WarpInterval;
      32: return WarpDelay;
      33: return TensorDots;
      34: return TensorTerms;
      35: return TensorInterval;
      36: return TensorDepth;
      37: return TensorBuffers;
      38: return TensorBf16;
      39: return TensorTf32;
      40: return TensorFp8;
      41: return TensorInt8;
      42: return TensorInt4;
      43: return TensorB1;
      44: return TensorF64;
      45: return TensorSparse;
      46: return SramKib;
      47: return SharedKib;
      48: return SharedGranule;
      49: return ReservedKib;
      50: return L1Ways;
      51: return L1Lookups;
      52: return TwinLoads;
      53: return LsuQueue;
      54: return SharedDelay;
      55: return L1Delay;
      56: return ReplyInterval;
      57: return MissEntries;
      58: return StoreEntries;
      59: return FenceDelay;
      60: return IcacheKib;
      61: return IcachePrefetch;
      62: return ConstKib;
      63: return Clusters;
      64: return BulkEntries;
      default: return 0;
    endcase
  endfunction
endpackage
