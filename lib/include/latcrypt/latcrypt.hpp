#pragma once

#include "latcrypt/bench.hpp"
#include "latcrypt/context.hpp"
#include "latcrypt/crypt.hpp"
#include "latcrypt/error.hpp"
#include "latcrypt/file.hpp"
#include "latcrypt/inspect.hpp"
#include "latcrypt/keys.hpp"
#include "latcrypt/kpabe.hpp"
#include "latcrypt/policy.hpp"
#include "latcrypt/pre.hpp"
#include "latcrypt/printable.hpp"
#include "latcrypt/stream.hpp"
