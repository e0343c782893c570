chip: tf_gpu
description: TensorFlow on a CUDA or ROCm GPU
