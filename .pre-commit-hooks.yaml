- id: loopjury
  name: loopjury
  description: Find races and wrong results in OpenMP directives. Needs loopjury on the path.
  entry: loopjury check --allow-empty --changed-files
  language: system
  files: '\.(c|h|inc|inl|def|cc|cp|cpp|cxx|c\+\+|C|hh|hpp|hxx|tcc)$'
  require_serial: true
