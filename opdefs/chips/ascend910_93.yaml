chip: ascend910_93
like: ascend910b
description: Atlas A3 training and inference
ai_cores: 24
vector_cores: 48
# The reference gives it the costs of ascend910b. Clocks and bandwidths are from the platform files.
socs:
  Ascend910_9391: {}
  Ascend910_9362: {ai_cores: 20, vector_cores: 40, l2_size: 176160768, clock_mhz: 1500,
                   memory_bandwidth: 960}
  Ascend910_9363: {ai_cores: 20, vector_cores: 40, l2_size: 176160768, memory_size: 34359738368,
                   clock_mhz: 1500, memory_bandwidth: 960}
  Ascend910_9372: {ai_cores: 20, vector_cores: 40, clock_mhz: 1800, memory_bandwidth: 1150}
  Ascend910_9381: {clock_mhz: 1800, memory_bandwidth: 1380}
  Ascend910_9382: {clock_mhz: 1800, memory_bandwidth: 1380}
  Ascend910_9392: {}
