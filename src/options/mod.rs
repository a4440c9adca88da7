//! What a compilation is asked for: language version, features, target and flags. Validated once, before parsing.
