// Package study compares methods over many problems. Each problem is a sweep, tuned for the work to a target,
// and the study sums them up in a table and a performance profile.
package study
