# shellcheck shell=bash disable=SC2154 # the variables are from run and home.sh
# A private nginx on a loopback port. It sees the checkout and the logs through links in the runtime folder, so that
# no path needs quoting in its configuration.

nginx_configure() {
    local folder=$runtime/nginx
    mkdir -p "$folder"
    ln -sfn "$checkout" "$folder/share"
    ln -sfn "$home/logs" "$folder/logs"
    {
        # Workers read the checkout and the private runtime folder, so they are whoever started the console.
        ((EUID != 0)) || echo 'user root;'
        cat "$checkout/conf/dev/nginx.conf"
    } >"$folder/nginx.conf"
    sed -e "s|@LISTEN@|127.0.0.1:$port|" -e "s|@SHARE@|$folder/share|" -e "s|@LOGS@|$folder/logs|" \
        -e "s|@FASTCGI@|unix:$runtime/fastcgi.sock|" -e "s|@REQUEST_RATE@|$request_rate|g" \
        -e "s|@SIGN_IN_RATE@|$sign_in_rate|g" "$checkout/conf/nginx/site.conf" >"$folder/site.conf"
}

nginx_start() {
    local log=$home/logs/nginx.log
    nginx_configure
    rm -f "$runtime/nginx/nginx.pid"
    service_start nginx TERM -- nginx -e stderr -p "$runtime/nginx" -c nginx.conf >>"$log" 2>&1
    # It writes this file once it listens.
    service_await nginx test -s "$runtime/nginx/nginx.pid" ||
        die "nginx did not start. The end of $log:"$'\n'"$(tail -n 5 "$log")"
}
