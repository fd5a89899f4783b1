#!/usr/bin/env bash
# Usage: nginx.sh FOLDER COMMAND
# Runs the command while nginx serves the folder at $URL, on the loopback interface.

set -euo pipefail
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
cat >"$work/nginx.conf" <<END
daemon off;
master_process off;
pid pid;
events {}
http {
  access_log access.log;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  gzip on;
  server { listen 127.0.0.1:$port; root "$(realpath "$1")"; }
}
END
nginx -p "$work" -c nginx.conf -e stderr &
trap 'kill $!; rm -r "$work"' EXIT
until [[ -s $work/pid ]]; do
  kill -0 $!
  sleep 0.02
done
URL=http://127.0.0.1:$port ACCESS_LOG=$work/access.log no_proxy='*' bash -o pipefail -c "$2"
