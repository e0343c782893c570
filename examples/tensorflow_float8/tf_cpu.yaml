# A profile that names no cast routes rounds once, with IEEE overflow.
chip: tf_cpu
description: TensorFlow on a CPU
