package auth

// ErrStillRefused lets tests tell this failure from others.
var ErrStillRefused = errStillRefused
