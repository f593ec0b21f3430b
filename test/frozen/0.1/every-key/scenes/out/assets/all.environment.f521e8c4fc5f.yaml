version: 1
source: "@assets/sky.hdr"
sourceSha256: "53066957ea0774f554486bf1d1df54ba46a97ba8c1f887aac5ac52ae2a09dd05"
cubemap: "@assets/sky.cubemap.ktx2"
irradiance: "@assets/sky.irradiance.json"
intensity: 0.75
rotation: 1.5
background: true
