version: 1
base: "@assets/base.profile.yaml"
# The values that a sidecar must mark, since JSON has no form for them.
values:
  far: .inf
  near: -.inf
  unset: .nan
  debt: -9007199254740993
  marked: "\0fInfinity"
