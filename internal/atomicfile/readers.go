package atomicfile

import "io/fs"

const (
	groupBits, groupReads fs.FileMode = 0o070, 0o040
	otherBits, otherReads fs.FileMode = 0o007, 0o004
)

// narrow returns mode, which is meant for file, without the classes of users
// that cannot read every one of sources. From a source of mode 0640, 0644
// becomes 0640 if both files have one group, and else 0600.
func narrow(mode fs.FileMode, file fs.FileInfo, sources []fs.FileInfo) fs.FileMode {
	for _, source := range sources {
		switch has := source.Mode(); {
		case has&groupReads != 0 && has&otherReads != 0:
		case has&groupReads != 0 && sameGroup(file, source):
			mode &^= otherBits
		default:
			mode &^= groupBits | otherBits
		}
	}
	return mode.Perm()
}

// Restrict makes the draft no more readable than any of the files that it is made from.
func (d *Draft) Restrict(sources []fs.FileInfo) error {
	info, err := d.Stat()
	if err != nil {
		return err
	}
	if mode := narrow(info.Mode(), info, sources); mode != info.Mode().Perm() {
		// Some file systems have no modes. Nothing can be kept private there.
		_ = d.Chmod(mode)
	}
	return nil
}
