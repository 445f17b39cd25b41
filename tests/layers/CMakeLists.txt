# latcrypt_layer_test(LAYER SEEN UNSEEN...) includes each header with the layer's own include path.
function(latcrypt_layer_test layer)
  add_test(NAME layers_${layer}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes.sh ${CMAKE_CXX_COMPILER}
                   "$<JOIN:$<TARGET_PROPERTY:latcrypt_${layer},INCLUDE_DIRECTORIES>,:>" ${ARGN})
endfunction()

# Layers that lie above, beside, and below one that is named.
latcrypt_layer_test(pubsub keypolicy/construction.hpp bgg_files/keys.hpp bgg_math/plan.hpp backend/backend.hpp api/scheme_table.hpp)
latcrypt_layer_test(keypolicy core/engine.hpp bgg_files/construction.hpp lattice/trapdoor.hpp ring/ring.hpp)
latcrypt_layer_test(bgg_math lattice/trapdoor.hpp file/container.hpp table/csv.hpp cpabe/cpabe.hpp)
latcrypt_layer_test(policy base/hash.hpp ring/ring.hpp core/policy.hpp)
