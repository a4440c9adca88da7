#pragma once
constant int defined_once = 1;
