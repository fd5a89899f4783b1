vkmr_test(api SOURCES api_test.cpp ../engines/samples.cpp USES vkmr_api FILTER -*vulkan*)
vkmr_cases(api_vulkan api *vulkan*)
vkmr_validate(api_vulkan)
