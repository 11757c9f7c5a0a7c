package golang

import (
	"go/token"
	"strings"

	"github.com/pith/pith/graph"
)

// stdEffects says where effects start in the standard library. A name is that of
// a function or Type.Method; one that ends in * is a prefix, and one that starts with ! is an exception.
var stdEffects = map[string]map[effects]string{
	"os": {
		effectFS: `Chdir Chmod Chown Chtimes CopyFS Create* DirFS Getwd Lchown Link Lstat Mkdir* Open* Pipe Read* Remove* Rename
			Stat Symlink Truncate WriteFile File.* !File.Name !File.Fd Root.* !Root.Name`,
		effectProcess: `Exit StartProcess FindProcess Process.* Setenv Unsetenv Clearenv`,
	},
	"os/exec":       {effectProcess: `Command* Cmd.* !Cmd.String !Cmd.Environ`, effectFS: `LookPath`},
	"os/signal":     {effectProcess: `Ignore Notify* Reset Stop`},
	"os/user":       {effectFS: `Current Lookup* User.GroupIds`},
	"io/fs":         {effectFS: `Glob Lstat Read* Stat WalkDir FS.Open File.*`},
	"path/filepath": {effectFS: `Abs EvalSymlinks Glob Walk WalkDir`},
	"plugin":        {effectFS: `Open`},
	"time": {
		effectClock: `Now Since Until Sleep After AfterFunc Tick NewTimer NewTicker Timer.Reset Ticker.Reset`,
		effectFS:    `LoadLocation`,
	},
	"context": {effectClock: `WithDeadline* WithTimeout*`},
	"net": {effectNet: `Dial* !Dialer.MultipathTCP !Dialer.SetMultipathTCP Listen* !Listener.Addr Lookup* Resolve* File* Interfaces InterfaceAddrs
		InterfaceBy* Interface.* Conn.Read Conn.Write Conn.Close PacketConn.ReadFrom PacketConn.WriteTo PacketConn.Close
		conn.Read conn.Write conn.Close TCPConn.* UDPConn.* IPConn.* UnixConn.* TCPListener.* UnixListener.*`},
	"net/http": {
		effectNet: `Get Head Post PostForm ListenAndServe* Serve ServeTLS Client.* Transport.RoundTrip RoundTripper.RoundTrip
			Server.ListenAndServe* Server.Serve* Server.Shutdown Server.Close ResponseWriter.Write* Flusher.Flush Hijacker.Hijack`,
		effectFS: `FileSystem.Open`,
	},
	"crypto/tls":   {effectNet: `Dial* Listen Conn.Read Conn.Write Conn.Close* Conn.Handshake*`, effectFS: `LoadX509KeyPair`},
	"crypto/x509":  {effectFS: `SystemCertPool`},
	"database/sql": {effectNet: `DB.Begin* DB.Conn DB.Exec* DB.Ping* DB.Prepare* DB.Query* Conn.* Tx.* Stmt.*`},
	"log":          {effectProcess: `Fatal* Logger.Fatal*`},
	"log/syslog":   {effectNet: `*`},
	"syscall": {
		effectFS: `Access Chdir Chmod Chown Creat CreateFile Fch* Flock Fstat* Fsync Ftruncate Getcwd Getdents Link Lstat Mk* Mmap Mount
			Open* Pread Pwrite Read* Rename* Rmdir Seek Stat Statfs Symlink Sync Truncate Unlink* Unmount Utime* Write*`,
		effectNet:     `Accept* Bind Connect Listen Recv* Send* Shutdown Socket*`,
		effectProcess: `Exec Exit ForkExec CreateProcess* Kill Ptrace* StartProcess Wait4 Setenv Unsetenv Clearenv`,
		effectClock:   `Gettimeofday Nanosleep Time`,
	},
}

// stdSealed are the packages, with those below them, whose exported functions have
// just the effects in stdEffects. Their code reaches the system in ways that say
// nothing about a caller: formatting a time may load a time zone, and a logger reads the clock.
var stdSealed = strings.Fields(`bytes context crypto database/sql encoding errors flag fmt go/format hash internal/bisect internal/godebug
	io/fs log maps math mime net net/netip net/url os path reflect regexp runtime slices sort strconv strings sync syscall testing time unicode unique`)

// knownEffects looks a declaration up, and reports whether its code can add nothing.
func knownEffects(d *decl) (known effects, complete bool) {
	if !d.file.unit.std || d.test() || !token.IsExported(d.name) {
		return 0, false
	}
	path, name := d.file.unit.listed.PkgPath, d.name
	if d.parent.kind == graph.Type {
		name = d.parent.name + "." + name
	}
	for effect, names := range stdEffects[path] {
		if matchesName(names, name) {
			known |= effect
		}
	}
	for _, sealed := range stdSealed {
		// The packages below net are its clients, and their effects follow from their code.
		if below, ok := strings.CutPrefix(path, sealed); ok && (below == "" || below[0] == '/' && sealed != "net") {
			return known, true
		}
	}
	return known, false
}

func matchesName(patterns, name string) (matches bool) {
	for pattern := range strings.FieldsSeq(patterns) {
		if prefix, wild := strings.CutSuffix(pattern, "*"); pattern == name || wild && strings.HasPrefix(name, prefix) {
			matches = true
		} else if pattern[0] == '!' && pattern[1:] == name {
			return false
		}
	}
	return matches
}
