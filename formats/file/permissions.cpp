#include "file/permissions.hpp"

#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>

namespace latcrypt::file {
namespace {

constexpr const char* kAclAttribute = "system.posix_acl_access";

bool means_no_acl(int code) { return code == ENODATA || code == ENOTSUP; }

std::optional<std::string> read_acl(const std::string& path) {
  if (getxattr(path.c_str(), kAclAttribute, nullptr, 0) < 0 && means_no_acl(errno)) return "";
  std::string acl(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path.c_str(), kAclAttribute, acl.data(), acl.size());
  if (size < 0) return std::nullopt;
  return acl.substr(0, static_cast<std::size_t>(size));
}

}  // namespace

std::optional<Permissions> Permissions::of(const std::string& path) {
  Permissions permissions;
  if (stat(path.c_str(), &permissions.status_) != 0) return std::nullopt;
  permissions.acl_ = read_acl(path);
  return permissions;
}

void Permissions::apply_to(const Descriptor& file) const {
  const bool group_kept = fchown(file.number(), status_.st_uid, status_.st_gid) == 0 ||
                          fchown(file.number(), static_cast<uid_t>(-1), status_.st_gid) == 0;
  mode_t mode = status_.st_mode & 0777U;
  if (!group_kept || !apply_acl_to(file)) {
    // The group's bits would now serve other people. Those whom the group or the ACL shut out would count as
    // "others", so others keep only what everybody had.
    mode &= S_IRWXU | (acl_ == "" ? (mode & S_IRWXG) >> 3U : 0U);
  }
  // File systems without modes refuse this call, and have no mode to keep.
  fchmod(file.number(), mode);
}

// A new file starts with its folder's default ACL, which the old file may not have had.
bool Permissions::apply_acl_to(const Descriptor& file) const {
  if (!acl_) return false;
  if (acl_->empty()) return fremovexattr(file.number(), kAclAttribute) == 0 || means_no_acl(errno);
  return fsetxattr(file.number(), kAclAttribute, acl_->data(), acl_->size(), 0) == 0;
}

}  // namespace latcrypt::file
