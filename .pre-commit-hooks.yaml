- id: loopjury
  name: loopjury
  description: Find races and wrong results in OpenMP directives. Needs loopjury on the path.
  entry: loopjury check --allow-empty
  language: system
  files: '\.c$'
  require_serial: true
