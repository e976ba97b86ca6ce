// Package filelock keeps two processes from writing one file.
package filelock

import "os"

// Take locks a file until it is closed or the process ends, and reports false if
// another has it. It keeps no reader out. Where a file system has no locks, it reports true.
func Take(file *os.File) bool { return !held(file.Fd()) }
