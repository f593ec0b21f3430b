version: 1
values:
  guard:
    clip: idle
    speed: 1.0
    alarmClip: flap
