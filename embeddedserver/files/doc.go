// Package files is the provider that serves folders and single files, and reports their changes.
//
// It never writes, and reads nothing outside the paths that it was given, apart from git's settings. By default it
// withholds what git ignores and what holds credentials. A file that is not listed for such a reason cannot be read
// either, under any spelling of its name.
//
// Each served folder is a root. A "rel" is a path from a root, with forward slashes; the root's own is "".
// A root has three parts:
//
//   - The policy decides what is served (policy.go, ignore.go, credentials.go). A read asks only the policy
//     and the disk (read.go).
//   - The index is a tree in memory of the folders read so far (index.go). Listings are made from it (page.go).
//   - The watch loop keeps the index current (watch.go). It learns of changed paths from the system's events,
//     from polling where no watch is to be had (poll.go), and from a small check each second (check.go).
//     It reads those paths again and announces the difference (apply.go).
//
// A root's mutex guards its index, its watches and its subscriptions.
package files
