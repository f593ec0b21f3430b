version: 1
source: "@assets/sky/dusk.hdr"
sourceSha256: aabfe5aa9ce7bf6f9b63d4f7bf2564a89e4a9b7f95fcb55a2d0f7056e778c2f5
cubemap: "@assets/sky/dusk.cubemap.ktx2"
irradiance: "@assets/sky/dusk.irradiance.json"
intensity: 1
rotation: 0
background: true
