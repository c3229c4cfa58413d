# A job for .gitlab-ci.yml. Set the variable LOOPJURY_REPOSITORY to where you keep loopjury's source.
loopjury:
  image: debian:12
  script:
    - apt-get update && apt-get install -y git ca-certificates
    - git clone --depth 1 --branch v0.2.0 "$LOOPJURY_REPOSITORY" /opt/loopjury && /opt/loopjury/dev build
    - cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - /opt/loopjury/build/loopjury check -p build || true    # for the log; the next run uses its cache
    - /opt/loopjury/build/loopjury check -p build --format gitlab -o code-quality.json
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
