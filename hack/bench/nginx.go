package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"shortlink.dev/shortlink/test/rig"
)

// One worker, which defers accepting as the redirector does, with no log, no counting and no limit on a connection's requests.
const nginxConfig = `
daemon off;
master_process %[4]s;
pcre_jit on;
pid %[1]s/nginx.pid;
events { worker_connections 1024; }
http {
  access_log off;
  keepalive_requests 1000000000;
  client_body_temp_path %[1]s; proxy_temp_path %[1]s; fastcgi_temp_path %[1]s; uwsgi_temp_path %[1]s; scgi_temp_path %[1]s;
  map_hash_max_size 1048576;
  map_hash_bucket_size 128;
  map $uri $target {
%[2]s  }
  server {
    listen %[3]s deferred;
    if ($target) { return 302 $target; }
    return 404;
  }
}`

// nginx is a configuration, with a map from a table's codes and from further lines.
type nginx struct {
	*rig.Rig
	table   *table
	addr    string
	further string
	// master is "on" for a server that can reload. Otherwise it is one process, whose time and memory are easy to read.
	master string
}

func newNginx(r *rig.Rig, t *table) *nginx {
	return &nginx{Rig: r, table: t, addr: rig.Loopback(rig.FreePort()), master: "off"}
}

func (n *nginx) write() *nginx {
	var entries strings.Builder
	for i, code := range n.table.codes {
		fmt.Fprintf(&entries, "    /%s %q;\n", code, targetOf(i))
	}
	n.WriteFile("nginx.conf", fmt.Sprintf(nginxConfig, n.Dir, entries.String()+n.further, n.addr, n.master))
	return n
}

func (n *nginx) start() server {
	return startServer(n.Rig, n.addr, n.table, "nginx", "-c", filepath.Join(n.Dir, "nginx.conf"), "-e", filepath.Join(n.Dir, "nginx.log"))
}
