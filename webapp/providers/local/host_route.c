#include "providers/local/host_route.h"

#include <arpa/inet.h>
#include <errno.h>
#include <linux/ethtool.h>
#include <linux/in_route.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

// 192.0.2.1 is kept for examples, so only a default route leads there.
static const uint32_t ELSEWHERE = 0xc0000201;

typedef struct {
    int interface; // 0 where the packet would not leave the host
    bool has_gateway;
} Route;

static Route route_to(int routes, uint32_t address) {
    struct {
        struct nlmsghdr header;
        struct rtmsg route;
        struct rtattr attribute;
        uint32_t address;
    } question = {{.nlmsg_len = sizeof question, .nlmsg_type = RTM_GETROUTE, .nlmsg_flags = NLM_F_REQUEST},
                  {.rtm_family = AF_INET, .rtm_dst_len = 32},
                  {.rta_len = RTA_LENGTH(sizeof address), .rta_type = RTA_DST},
                  htonl(address)};
    struct {
        struct nlmsghdr header;
        struct rtmsg route;
        struct rtattr attributes[128];
    } answer;
    Route route = {0};
    if (send(routes, &question, sizeof question, 0) != sizeof question)
        return route;
    ssize_t left =
        TEMP_FAILURE_RETRY(recv(routes, &answer, sizeof answer, 0)) - (ssize_t)NLMSG_LENGTH(sizeof answer.route);
    if (left < 0 || answer.header.nlmsg_type != RTM_NEWROUTE || answer.route.rtm_type != RTN_UNICAST ||
        answer.route.rtm_flags & RTCF_LOCAL)
        return route;
    for (struct rtattr *at = answer.attributes; RTA_OK(at, left); at = RTA_NEXT(at, left))
        if (at->rta_type == RTA_OIF)
            memcpy(&route.interface, RTA_DATA(at), sizeof route.interface);
        else if (at->rta_type == RTA_GATEWAY || at->rta_type == RTA_VIA)
            route.has_gateway = true;
    return route;
}

static bool is_bridge(int routes, int interface) {
    struct ethtool_drvinfo about = {.cmd = ETHTOOL_GDRVINFO};
    struct ifreq request = {.ifr_ifindex = interface};
    if (ioctl(routes, SIOCGIFNAME, &request) != 0)
        return false;
    request.ifr_data = (char *)&about;
    return ioctl(routes, SIOCETHTOOL, &request) == 0 && strcmp(about.driver, "bridge") == 0;
}

// Docker and libvirt put their guests on bridges. The bridge that has the default route is the way to other machines.
bool host_route_is_remote(int routes, uint32_t address) {
    Route route = route_to(routes, address);
    return route.interface && (route.has_gateway || !is_bridge(routes, route.interface) ||
                               route_to(routes, ELSEWHERE).interface == route.interface);
}
