- id: clspir
  name: clspir
  description: Check all of the project's OpenCL C, and fail on any error or warning.
  language: rust
  entry: clspir check --deny-warnings .
  # A header, a config or a device can break a kernel that the commit does not touch.
  pass_filenames: false
  always_run: true
