version: 1
source: "@assets/sky/sky.hdr"
sourceSha256: "920c7aae44999e838dfcef5bfd1c93a0f51f310544b76b2b635d5e665dc0619f"
cubemap: "@assets/sky/sky.cubemap.ktx2"
irradiance: "@assets/sky/sky.irradiance.json"
intensity: 1
rotation: 0
background: false
