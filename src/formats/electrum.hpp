#pragma once

#include "formats/json_lines.hpp"
