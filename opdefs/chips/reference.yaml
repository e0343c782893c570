chip: reference
description: No chip. Any dtype that compute accepts, one rounding, IEEE overflow
reference: true
