chip: ascend910_93
like: ascend910b
description: Atlas A3 training and inference
ai_cores: 24
vector_cores: 48
socs:
  Ascend910_9391: {}
  Ascend910_9362: {ai_cores: 20, vector_cores: 40, l2_size: 176160768}
  Ascend910_9363: {ai_cores: 20, vector_cores: 40, l2_size: 176160768, memory_size: 34359738368}
  Ascend910_9372: {ai_cores: 20, vector_cores: 40}
  Ascend910_9381: {}
  Ascend910_9382: {}
  Ascend910_9392: {}
