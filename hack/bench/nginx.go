package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"shortlink.dev/shortlink/test/rig"
)

// One worker, with no log, no counting and no limit on a connection's requests.
const nginxConfig = `
daemon off;
master_process off;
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
    listen %[3]s;
    if ($target) { return 302 $target; }
    return 404;
  }
}`

func startNginx(r *rig.Rig, t *table) server {
	var entries strings.Builder
	for i, code := range t.codes {
		fmt.Fprintf(&entries, "    /%s %q;\n", code, targetOf(i))
	}
	addr := rig.Loopback(rig.FreePort())
	config := r.WriteFile("nginx.conf", fmt.Sprintf(nginxConfig, r.Dir, &entries, addr))
	return startServer(r, addr, t, "nginx", "-c", config, "-e", filepath.Join(r.Dir, "nginx.log"))
}
